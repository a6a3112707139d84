import { signal } from "/web/ui.js";

const audio = new Audio();

/** The name of the clip that is playing for this person alone, such as a preview or a replay. */
export const sounding = signal(null);

/** `load` gives a Blob. One clip plays at a time, and asking for the one that is playing stops it. */
export async function playSound(name, load) {
  const again = sounding.value === name;
  stopSound();
  if (again) return;
  sounding.value = name;
  try {
    const clip = await load();
    if (sounding.value !== name) return;
    URL.revokeObjectURL(audio.src);
    audio.src = URL.createObjectURL(clip);
    await audio.play();
  } catch (error) {
    if (error.name === "AbortError") return; // Stopped before it began.
    stopSound();
    throw error;
  }
}

export function stopSound() {
  audio.pause();
  sounding.value = null;
}

audio.onended = stopSound;
