import { UsageError } from './errors.ts';

const MAX_FILES = 20;
export const MAX_ATTACHED_MIB = 20;

/** The kinds of image that every model with vision takes. */
export type ImageType = 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';

/** An image that the user attached to a message. The message already names its path. */
export interface Image {
  name: string;
  /** Absolute. The file stays for as long as the race is kept. */
  path: string;
  mediaType: ImageType;
}

/** The name that the user gave an attachment, which events know as `<hash>/<name>`. */
export function attachmentName(stored: string): string {
  return stored.slice(stored.indexOf('/') + 1);
}

/** The note of a worker that was sent images and cannot see them. */
export function cannotSee(worker: string, images: readonly Image[]): string {
  return `${worker} cannot see images, so it has only the path of ${images.map(({ name }) => name).join(', ')}`;
}

/** Refuses the attachments of one message, which have these sizes in bytes, if they are too many or too large. */
export function assertAttachmentSizes(sizes: readonly number[]): void {
  const wayOut = ['put the files in the project, and name them in the task'];
  if (sizes.length > MAX_FILES) throw new UsageError(`a message takes at most ${MAX_FILES} attachments`, wayOut);
  if (sizes.reduce((total, size) => total + size, 0) <= MAX_ATTACHED_MIB * 1024 * 1024) return;
  throw new UsageError(`the attachments of one message may have ${MAX_ATTACHED_MIB} MiB in all`, wayOut);
}
