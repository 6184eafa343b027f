import { createHash } from 'node:crypto';

/** The same name always gives the same choices, so one case can be repeated by itself. */
export class Random {
  private bytes = Buffer.alloc(0);
  private blocks = 0;

  constructor(private readonly name: string) {}

  public below(limit: number): number {
    if (this.bytes.length === 0) this.bytes = createHash('sha512').update(`${this.name}/${this.blocks++}`).digest();
    const value = this.bytes.readUInt32LE();
    this.bytes = this.bytes.subarray(4);
    return value % Math.max(1, limit);
  }

  public oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  public pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** From one to `most` of the pieces, joined. */
  public text(pieces: readonly string[], most: number): string {
    return Array.from({ length: 1 + this.below(most) }, () => this.pick(pieces)).join('');
  }
}
