import * as z from 'zod';

export const objectIdSchema = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);

const innerPath = z.string().refine((path) => path.split('/').every((name) => name !== '' && name !== '..'));

export const baseSchema = z.object({
  /** The files, byte for byte as they were on disk. */
  tree: objectIdSchema,
  head: objectIdSchema.nullable(),
  branch: z
    .string()
    .regex(/^[^\0-\x20]+$/)
    .nullable(),
  /** The `folderId` of the git folder, which tells this repository from a later one at the same path. */
  repositoryId: z.string().optional(),
  /** Submodules and other repositories inside the project. Their files are in `tree` like any others. */
  nested: z.array(z.object({ path: innerPath, head: objectIdSchema.nullable() })).optional(),
});

/** The snapshot that a race starts from. */
export type Base = z.infer<typeof baseSchema>;
