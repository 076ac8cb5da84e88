import { escapeHtml } from "./page";
import type { Habit } from "./protocol";

/** Draws each habit as a scale, with the writer's usual range as a band and the draft as a dot. */
export function drawHabits(habits: Habit[]): string {
  if (habits.length === 0) return "";
  return `
    <h3>Your habits</h3>
    <p class="quiet">The band is your usual range. The dot is this draft.</p>
    ${habits
      .toSorted((a, b) => Number(isUsual(a)) - Number(isUsual(b)))
      .map(draw)
      .join("")}`;
}

function isUsual({ low, high, value }: Habit): boolean {
  return low <= value && value <= high;
}

function draw(habit: Habit): string {
  const { name, unit, low, high, value } = habit;
  const end = Math.max(high, value) * 1.15 || 1;
  const share = (number: number): number => (96 * number) / end;
  const range = figure(low) === figure(high) ? figure(low) : `${figure(low)} to ${figure(high)}`;
  const words = `${figure(value)} ${unit} here; usually ${range}`;
  return `
    <div class="habit ${isUsual(habit) ? "usual" : "unusual"}">
      <strong>${escapeHtml(name)}</strong> <span class="quiet">${escapeHtml(words)}</span>
      <svg width="100%" height="16" aria-hidden="true">
        <line x1="2%" x2="98%" y1="8" y2="8"/>
        <rect x="${2 + share(low)}%" width="${Math.max(share(high - low), 0.5)}%" y="2" height="12" rx="3"/>
        <circle cx="${2 + share(value)}%" cy="8" r="5"/>
      </svg>
    </div>`;
}

function figure(number: number): string {
  return String(number >= 10 ? Math.round(number) : Math.round(number * 10) / 10);
}
