// Generated support tickets.

import { noise } from "./reading.js";

const THINGS = ["card", "transfer", "loan", "statement"];
const TROUBLES = ["stolen", "delayed", "declined", "expired", "frozen", "doubled"];

/** Each trouble with each thing is a cluster. Thieves are mostly in one, and once in each of the others. */
export function ticket(row, thing = row % 4, trouble = Math.floor(row / 4) % 6) {
  const place = (axis) => noise() + (axis === thing ? 60 : 0) + (axis === 4 + trouble ? 12 : 0);
  const vector = JSON.stringify(Array.from({ length: 12 }, (_, axis) => Number(place(axis).toFixed(3))));
  const more = row < 24 || (thing === 3 && trouble === 5) ? ", as the thief would" : "";
  return { id: row, text: `What can you do about the ${TROUBLES[trouble]} ${THINGS[thing]}${more}?`, vector };
}
