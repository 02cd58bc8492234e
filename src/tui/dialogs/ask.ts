import type { App } from '../app.ts';
import type { View } from '../view.ts';
import { ListDialog } from './list-dialog.ts';

const MAX_HEIGHT = 16;

/** Asks a question. Gives the key of the choice, or null when the user goes back. A number or an initial chooses at once. */
export function ask<Name extends string>(
  app: App,
  text: string,
  options: Record<Name, [label: string, detail: string]>,
): Promise<Name | null> {
  const names = Object.keys(options) as Name[];
  const choices = names.map((name) => ({ label: options[name][0], detail: options[name][1] }));
  const list = new ListDialog(app, () => choices.length);
  return new Promise((resolve) => {
    const view: View = {
      draw(size) {
        const { blocks } = list.draw(size, ({ width, height }) =>
          app.render.Question({ width, height: Math.min(height, MAX_HEIGHT), text, choices, chosen: list.chosen }),
        );
        return { blocks, cursor: null };
      },
      onKey(key) {
        if (list.move(key)) return;
        const [initial, rival] = names.filter((each) => options[each][0][0]?.toLowerCase() === key.name);
        const name = names[key.name === 'enter' ? list.chosen : Number(key.name) - 1] ?? (rival ? null : initial);
        if (name) resolve(name);
        if (name || app.keys.goesBack(key.name)) app.close(view);
      },
      onClose: () => resolve(null),
    };
    app.open(view);
  });
}
