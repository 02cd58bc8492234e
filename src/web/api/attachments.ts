import { assertAttachmentSizes } from '../../events/attachment.ts';
import type { CommandOf } from '../../lanes/race/command.ts';

export async function readAttachments(files: File[]): Promise<CommandOf<'send'>['attachments']> {
  if (files.length === 0) return undefined;
  assertAttachmentSizes(files.map(({ size }) => size));
  return Promise.all(files.map(async (file) => ({ name: file.name, data: await base64Of(file) })));
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:(.*,)?/, ''));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. A folder cannot be attached.`));
    reader.readAsDataURL(file);
  });
}
