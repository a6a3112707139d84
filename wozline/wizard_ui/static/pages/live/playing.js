/** Why the wizard cannot speak to this caller now, or nothing if they can. */
export function refusal(call) {
  if (!call?.live) return "There is no caller to hear it. Click a prompt to preview it.";
  if (!call.mine)
    return call.owner.value ? `${call.owner.value} has this call.` : "Take the call first, with +.";
  return call.consented.value ? null : "The caller has not consented yet.";
}
