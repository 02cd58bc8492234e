import { UsageError } from '../../events/errors.ts';
import { firstWord, laneIds, misuse, type SlashCommand } from './command.ts';

const to: SlashCommand = {
  name: 'to',
  takes: 'LANE MESSAGE',
  does: 'send one message to one lane',
  complete: laneIds,
  run(view, argument) {
    const [name, message] = firstWord(argument);
    if (!message) throw misuse(to);
    return view.send(message, 'steer', [view.pane(name).lane.id]);
  },
};

export const LANE_COMMANDS: readonly SlashCommand[] = [
  {
    name: 'broadcast',
    does: 'write to all lanes',
    run: ({ race }) => race.send({ type: 'configure', routing: 'broadcast' }),
  },
  {
    name: 'target',
    takes: '[LANE]',
    does: 'write to the focused lane only',
    complete: laneIds,
    run(view, name) {
      view.focus = view.panes.indexOf(view.pane(name));
      return view.race.send({ type: 'configure', routing: 'targeted' });
    },
  },
  to,
  {
    name: 'followup',
    takes: 'MESSAGE',
    does: 'send a message that waits until the model has finished',
    run: (view, message) => view.send(message, 'follow_up'),
  },
  {
    name: 'queue',
    does: "resend an undelivered message as the lane's next turn",
    async run(view) {
      const undelivered = [...view.undelivered.messages];
      if (undelivered.length === 0) throw new UsageError('every message was delivered', ['/followup queues a new one']);
      for (const [lane, text] of undelivered) await view.send(text, 'follow_up', [lane]);
    },
  },
  {
    name: 'cancel',
    takes: '[LANE]',
    does: 'cancel one lane, or all',
    complete: laneIds,
    run: ({ race }, name) => race.send({ type: 'cancel', lanes: name ? [name] : undefined }),
  },
  {
    name: 'stop-others',
    does: 'once a lane is proven, cancel the rest; they keep their work',
    run: ({ race }) => race.send({ type: 'stop_others' }),
  },
  {
    name: 'clear',
    takes: '[LANE]',
    does: 'make a lane forget its conversation; its files stay',
    complete: laneIds,
    run: (view, name) => view.race.send({ type: 'clear', lane: view.pane(name).lane.id }),
  },
];
