/** Replies as they were sent, each with the tag of its contents, so that one which is still right is not sent again. */

export interface TaggedReply {
  tag: string;
  /** Deflated. */
  body: Uint8Array;
}

/** Forgets what was used longest ago, beyond this many bytes. */
export class KeptReplies<Kept extends TaggedReply = TaggedReply> {
  private readonly byKey = new Map<string, Kept>();
  private bytes = 0;

  constructor(private readonly room: number) {}

  get(key: string): Kept | undefined {
    const kept = this.byKey.get(key);
    if (kept) this.set(key, kept);
    return kept;
  }

  set(key: string, reply: Kept): void {
    this.delete(key);
    if (sizeOf(reply) > this.room / 8) return;
    this.byKey.set(key, reply);
    this.bytes += sizeOf(reply);
    for (const oldest of this.byKey.keys()) {
      if (this.bytes <= this.room) break;
      this.delete(oldest);
    }
  }

  private delete(key: string): void {
    const kept = this.byKey.get(key);
    if (kept) this.bytes -= sizeOf(kept);
    this.byKey.delete(key);
  }
}

/** With what it takes to list one. */
const sizeOf = ({ body }: TaggedReply) => body.length + 500;
