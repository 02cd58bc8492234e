import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { UsageError } from '../../../events/errors.ts';
import { realPath } from '../../../guard/real-path.ts';
import { changeFacts, type Fact, readFacts } from './memory-file.ts';
import { type Recalled, recallFrom } from './recall.ts';

const MAX_FACT_CHARS = 2000;
const MAX_FACTS = 5000;
const REQUEST = /^(?:please,?\s+)?remember(?:\s+that\b[\s:,]*|\s*:\s*)(\S.*)$/is;

/** The fact in a message that begins "remember that…". A question, or a message too long to be one fact, has none. */
export function factToRemember(message: string): string | null {
  const fact = message.length <= MAX_FACT_CHARS ? REQUEST.exec(message.trim())?.[1] : undefined;
  return fact && /[\p{L}\p{N}]/u.test(fact) && !fact.endsWith('?') ? fact : null;
}

const digest = (text: string, length: number): string =>
  createHash('sha256').update(text).digest('hex').slice(0, length);

/** Facts that the user asked to have kept about one project. They lie outside it, so a repository cannot plant one. */
export class Memory {
  readonly file: string;
  readonly #project: string;

  constructor(storageRoot: string, projectRoot: string) {
    this.#project = realPath(resolve(projectRoot));
    this.file = join(storageRoot, 'memory', `${digest(this.#project, 16)}.json`);
  }

  /** Oldest first. */
  list(): Fact[] {
    return readFacts(this.file);
  }

  recall(query: string): Recalled {
    return recallFrom(this.list(), query);
  }

  /** `consolidated` counts the earlier wordings of the same fact that this one replaced. */
  async remember(said: string): Promise<{ fact: Fact; consolidated: number }> {
    const text = said.trim().replace(/\s+/g, ' ');
    if (text === '' || text.length > MAX_FACT_CHARS) {
      throw new UsageError(`a fact has 1 to ${MAX_FACT_CHARS} characters, and this has ${text.length}`);
    }
    // Two facts are the same only if they differ in case or final punctuation: one word, such as "not", can reverse a
    // fact.
    const fact = { id: digest(text.toLowerCase().replace(/[.!]$/, ''), 8), text, created_at: new Date().toISOString() };
    let consolidated = 0;
    await changeFacts(this.file, this.#project, (facts) => {
      const others = facts.filter(({ id }) => id !== fact.id);
      if (others.length >= MAX_FACTS) {
        throw new UsageError(`this project's memory is full (${MAX_FACTS} facts)`, [
          'make room with chimera memory forget',
        ]);
      }
      consolidated = facts.length - others.length;
      return [...others, fact];
    });
    return { fact, consolidated };
  }

  /** Each of `ids` may be a unique prefix. If one of them is not, nothing is forgotten. */
  async forget(ids: string[]): Promise<Fact[]> {
    let forgotten: Fact[] = [];
    await changeFacts(this.file, this.#project, (facts) => {
      forgotten = [...new Set(ids.map((id) => findFact(facts, id)))];
      return facts.filter((fact) => !forgotten.includes(fact));
    });
    return forgotten;
  }
}

function findFact(facts: Fact[], prefix: string): Fact {
  const [fact, other] = facts.filter(({ id }) => prefix !== '' && id.startsWith(prefix.toLowerCase()));
  if (fact && !other) return fact;
  throw new UsageError(`${fact ? 'several facts have' : 'no fact has'} the id "${prefix}"`, [
    'see chimera memory list',
  ]);
}
