import { Command } from 'commander';
import { loadQueue } from '../../bench/queue/load.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { count } from '../option-values.ts';
import { say } from '../print.ts';
import { interruptible } from '../signals.ts';

export const command = new Command('worker')
  .description("run the races of `chimera bench --queue`, on this machine's profiles and keys")
  .requiredOption('--queue <url>', 'a Valkey or Redis server, as redis://…')
  .option('-j, --jobs <n>', 'races at once', count, 1)
  .option('--lease <seconds>', 'how soon its races go to another worker if this one dies', count, 15)
  .action(async ({ queue, jobs, lease }: { queue: string; jobs: number; lease: number }) => {
    const config = loadConfig();
    const { connect, serveQueue } = await loadQueue();
    const redis = await connect(queue, say);
    await interruptible((signal) => {
      say('Waiting for races. Whoever can write to this queue can run commands here and spend on your keys.');
      return serveQueue({ config, redis, jobs, leaseS: lease, signal, say });
    });
  });
