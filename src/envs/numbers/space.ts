/** Every secret of one size, and the feedback between any two. Secrets are known by their index. */
import { cached } from '../../core/lists';

export interface Size {
  digits: number;
  /** The digits in use, such as "12345". */
  symbols: string;
}

export interface Match {
  exact: number;
  misplaced: number;
}

export function compare(guess: string, secret: string): Match {
  const match = { exact: 0, misplaced: 0 };
  for (let place = 0; place < guess.length; place++) {
    if (guess[place] === secret[place]) match.exact++;
    else if (secret.includes(guess[place])) match.misplaced++;
  }
  return match;
}

export function writeMatch({ exact, misplaced }: Match): string {
  return `${exact}A${misplaced}B`;
}

function arrangements(digits: number, symbols: string): string[] {
  if (digits === 0) return [''];
  return [...symbols].flatMap((first) =>
    arrangements(digits - 1, symbols.replace(first, '')).map((rest) => first + rest),
  );
}

export class Space {
  readonly secrets: string[];
  /** Each feedback that can occur. */
  readonly replies: Match[] = [];
  private readonly indices: Map<string, number>;
  private readonly rows: Uint8Array[] = [];

  constructor({ digits, symbols }: Size) {
    this.secrets = arrangements(digits, symbols);
    this.indices = new Map(this.secrets.map((secret, index) => [secret, index]));
    // By symmetry, any one guess meets them all.
    for (const secret of this.secrets) {
      const match = compare(this.secrets[0], secret);
      if (this.replyIndex(match) < 0) this.replies.push(match);
    }
  }

  indexOf(text: string): number | undefined {
    return this.indices.get(text);
  }

  replyIndex({ exact, misplaced }: Match): number {
    return this.replies.findIndex((reply) => reply.exact === exact && reply.misplaced === misplaced);
  }

  /** For each secret, the index of the reply that it gives to this guess. */
  predictions(guess: number): Uint8Array {
    return (this.rows[guess] ??= Uint8Array.from(
      this.secrets.map((secret) => this.replyIndex(compare(this.secrets[guess], secret))),
    ));
  }
}

const spaces = new Map<string, Space>();

export function spaceOf(size: Size): Space {
  return cached(spaces, `${size.digits} ${size.symbols}`, () => new Space(size));
}
