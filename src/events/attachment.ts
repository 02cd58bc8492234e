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
