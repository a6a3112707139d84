import { clock } from "/web/ui.js";
import WaveSurfer from "/web/vendor/wavesurfer.js";
import Regions from "/web/vendor/wavesurfer-regions.js";
import Spectrogram from "/web/vendor/wavesurfer-spectrogram.js";
import Timeline from "/web/vendor/wavesurfer-timeline.js";

const LONGEST_SPECTROGRAM = 150; // seconds; more would hold the page up
// Praat's broad band: an 8 ms window, in which formants show.
const BROAD_BAND = {
  fftSamples: 64,
  fftSize: 256,
  scale: "linear",
  preEmphasis: 6,
  autoGain: true,
  rangeDB: 55,
};

/** A wavesurfer for one stretch of a track, in the page's colours. */
export function createSurfer(container, { start, end }) {
  const { color, accentColor, caretColor } = getComputedStyle(container);
  const isDark = Number(color.match(/\d+/)[0]) > 128;
  const tick = [0.25, 1, 5, 30].find((seconds) => (end - start) / seconds < 70) ?? 300;
  const regions = Regions.create();
  const timeline = Timeline.create({
    height: 16,
    timeInterval: tick,
    primaryLabelSpacing: 4,
    secondaryLabelSpacing: 4,
    primaryLabelInterval: 4 * tick,
    secondaryLabelInterval: 4 * tick,
    secondaryLabelOpacity: 1,
    formatTimeCallback: (seconds) => clock(start + seconds),
  });
  const surfer = WaveSurfer.create({
    container,
    height: 72,
    normalize: true,
    autoCenter: false,
    waveColor: accentColor,
    progressColor: accentColor,
    cursorColor: caretColor,
    cursorWidth: 2,
    plugins: [regions, timeline],
  });
  if (end - start <= LONGEST_SPECTROGRAM) {
    const colorMap = isDark ? "igray" : "gray";
    surfer.registerPlugin(Spectrogram.create({ ...BROAD_BAND, height: 112, colorMap }));
  }
  // The security policy allows no <style>, so the vendored copy has its rules in a <template>.
  const shadow = surfer.getWrapper().getRootNode();
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(shadow.querySelector("template").content.textContent);
  shadow.adoptedStyleSheets = [sheet];
  return { surfer, regions };
}
