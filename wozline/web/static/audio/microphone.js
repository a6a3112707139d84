const PROBLEMS = {
  NotAllowedError: "The browser may not use the microphone. Allow it beside the address bar, and try again.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "Another program is using the microphone.",
};

/** Gives `onFrame` 20 ms of 8 kHz µ-law at a time, until the function that it returns is called. */
export async function openMicrophone(onFrame, processing = {}) {
  if (!window.isSecureContext) throw new Error("Browsers give a page the microphone only over HTTPS.");
  const context = new AudioContext({ latencyHint: "interactive" });
  let stream;
  const close = () => {
    for (const track of stream?.getTracks() ?? []) track.stop();
    if (context.state !== "closed") context.close();
  };
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1, ...processing } });
    await context.audioWorklet.addModule("/web/audio/capture.js");
  } catch (error) {
    close();
    throw new Error(PROBLEMS[error.name] ?? `The microphone cannot be opened: ${error.message}`);
  }
  const capture = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
  capture.port.onmessage = ({ data }) => onFrame(data);
  // Some browsers run only the nodes that lead to an output. This one's is silent.
  context.createMediaStreamSource(stream).connect(capture).connect(context.destination);
  context.resume();
  return close;
}
