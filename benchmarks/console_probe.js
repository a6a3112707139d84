// Put into the console's page by benchmarks/console.py. Times are seconds on the wall clock.
const wallClock = (milliseconds) => (performance.timeOrigin + milliseconds) / 1000;
const probe = { pressedAt: null, heardAt: null };
window.probe = probe;

addEventListener("keydown", (event) => (probe.pressedAt = wallClock(event.timeStamp)), { capture: true });

const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
  const first = this.buffer.getChannelData(0).findIndex((sample) => Math.abs(sample) > 0.1);
  if (first >= 0 && probe.heardAt === null) {
    const { contextTime, performanceTime } = this.context.getOutputTimestamp();
    probe.heardAt = wallClock(performanceTime) + when + first / this.buffer.sampleRate - contextTime;
  }
  start.call(this, when);
};
