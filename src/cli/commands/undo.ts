import { takeBackCommand } from '../take-back.ts';

export const command = takeBackCommand('undo').description(
  'take back the last landing, or the last turn in your own folder',
);
