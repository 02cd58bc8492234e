import { Command } from 'commander';
import { Memory } from '../../drivers/native/memory/memory.ts';
import { UsageError } from '../../events/errors.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { Project } from '../../workspace/project.ts';
import { jsonText, print, say } from '../print.ts';

async function projectMemory(): Promise<Memory> {
  const { storageRoot } = loadConfig();
  return new Memory(storageRoot, (await Project.open(process.cwd(), storageRoot)).root);
}

export const command = new Command('memory').description("list and forget what Chimera's own loop remembers here");

command
  .command('list', { isDefault: true })
  .description("list this project's facts, oldest first")
  .option('--json', 'print them as JSON')
  .action(async ({ json }: { json?: boolean }) => {
    const facts = (await projectMemory()).list();
    if (json) print(jsonText(facts, 2));
    else if (facts.length === 0) say('Nothing is remembered here. With memory on, start a task with "remember that…".');
    else print(facts.map(({ id, created_at: at, text }) => `${id}  ${at.slice(0, 10)}  ${text}`).join('\n'));
  });

command
  .command('forget')
  .description('forget facts')
  .argument('[ids...]', 'from the list; a unique prefix will do')
  .option('--all', "forget all of this project's facts")
  .action(async (ids: string[], { all = false }: { all?: boolean }) => {
    if (all === ids.length > 0) throw new UsageError('give either ids or --all', ['see chimera memory list']);
    const memory = await projectMemory();
    const forgotten = await memory.forget(all ? memory.list().map(({ id }) => id) : ids);
    for (const { text } of forgotten) print(`Forgot: ${text}`);
  });
