/** How landings and undo records name a lane's result. */
export function sourceOf(race: string, lane: string): string {
  return `${race}/${lane}`;
}

export function parseSource(source: string): { race: string; lane: string } {
  const [race = '', lane = ''] = source.split('/');
  return { race, lane };
}
