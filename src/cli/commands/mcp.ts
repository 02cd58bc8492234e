import { Command } from 'commander';
import { existingFolder } from '../../profiles/config/paths.ts';

export const command = new Command('mcp')
  .description('let another agent or an editor start races and land them: an MCP server on stdio')
  .option('--workdir <dir>', 'the project (default: the current folder)')
  .action(async ({ workdir = '.' }: { workdir?: string }) => {
    const folder = existingFolder(workdir);
    const [{ serveStdio }, { createMcpServer }] = await Promise.all([
      import('@modelcontextprotocol/server/stdio'),
      import('../../mcp/server.ts'),
    ]);
    serveStdio(() => createMcpServer(folder));
  });
