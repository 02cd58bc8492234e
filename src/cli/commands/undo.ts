import { takeBackCommand } from '../take-back.ts';

export const command = takeBackCommand('undo').description(
  'take back the last landing or in-place turn in this project',
);
