// A form's times arrive in UTC. Restate them in the reader's zone, and tell the server which.

const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

for (const zone of document.querySelectorAll("select[data-restate-times]")) {
  const known = [...zone.options].some((option) => option.value === ownZone);
  if (!known || zone.value) continue;
  zone.value = ownZone;
  for (const input of zone.form.querySelectorAll("input[type=datetime-local]")) {
    if (!input.defaultValue) continue;
    const moment = new Date(`${input.defaultValue}Z`);
    const wallClock = new Date(moment - moment.getTimezoneOffset() * 60_000);
    input.value = wallClock.toISOString().slice(0, 16);
  }
}
