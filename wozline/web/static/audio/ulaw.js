// G.711 µ-law, the station's one audio format. Samples run from -1 to 1.
export const RATE = 8000;
const BIAS = 132;

const SAMPLES = Float32Array.from({ length: 256 }, (_, byte) => {
  const bits = ~byte;
  const size = ((((bits & 15) << 3) + BIAS) << ((bits >> 4) & 7)) - BIAS;
  return (bits & 128 ? -size : size) / 32768;
});

export const decode = (ulaw) => Float32Array.from(ulaw, (byte) => SAMPLES[byte]);

export function encodeSample(sample) {
  const size = Math.min(Math.round(Math.abs(sample) * 32768) + BIAS, 32767);
  const segment = 24 - Math.clz32(size);
  return ~((sample < 0 ? 128 : 0) | (segment << 4) | ((size >> (segment + 3)) & 15)) & 255;
}

/** How loud, on a meter's scale: 0 at -60 dB of full scale, and 1 at 0 dB. */
export function loudness(ulaw) {
  const power = ulaw.reduce((sum, byte) => sum + SAMPLES[byte] ** 2, 0) / ulaw.length;
  return Math.max(0, 1 + Math.log10(power) / 6) || 0;
}
