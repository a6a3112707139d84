import numpy as np
import pytest
import soxr
from faster_whisper.feature_extractor import FeatureExtractor

from tests.rig.speech import PASSWORD, spoken
from wozline.audio import g711
from wozline.server.features import log_mel


@pytest.mark.parametrize("bands", [80, 128])
def test_features_match_whispers_own_of_the_resampled_audio(bands):
    samples = g711.decode(spoken(PASSWORD[0]))
    expected = FeatureExtractor(bands)(soxr.resample(samples / 32768, 8000, 16000))
    difference = np.abs(log_mel(samples, expected.shape[1], bands) - expected)
    # The resampler's own filter dims the two or three bands just under 4 kHz.
    assert np.percentile(difference.mean(axis=1), 94) < 0.01
