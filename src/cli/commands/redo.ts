import { takeBackCommand } from '../take-back.ts';

export const command = takeBackCommand('redo').description('take back the last undo in this project');
