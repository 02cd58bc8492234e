import { Command } from 'commander';
import { diagnose } from '../../guard/doctor.ts';
import { Masker } from '../../process/masker.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { doctorText } from '../doctor-text.ts';
import { jsonText, print } from '../print.ts';

export const command = new Command('doctor')
  .description('show which agents this machine can run, and how to add others')
  .option('--json', 'print the findings as JSON')
  .action(async ({ json }: { json?: boolean }) => {
    const config = loadConfig({ projectDir: process.cwd() });
    const diagnosis = await diagnose(config);
    const masked = new Masker(config).data(diagnosis);
    print(json ? jsonText(masked, 2) : doctorText(masked, config));
  });
