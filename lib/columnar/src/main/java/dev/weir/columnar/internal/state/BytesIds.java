package dev.weir.columnar.internal.state;

import dev.weir.columnar.internal.value.Bytes;
import java.util.Arrays;

/**
 * Numbers distinct runs of bytes from 0, in order of first sight, with an open-addressing table.
 */
public final class BytesIds {
  private static final int FIRST_SLOTS = 4;

  private final StateMemory memory;

  /** The hash above an id plus one, or 0 for a free slot. At most half are taken. */
  private long[] slots;

  /** All keys back to back. Key {@code i} runs from {@code starts[i]} to {@code starts[i + 1]}. */
  private byte[] keys = {};

  private int[] starts;
  private int size;

  public BytesIds(StateMemory memory) {
    this.memory = memory;
    slots = memory.atLeast(new long[0], FIRST_SLOTS);
    starts = memory.atLeast(new int[0], 1);
  }

  public int size() {
    return size;
  }

  /** The array that holds every key, until the next is added. */
  public byte[] keys() {
    return keys;
  }

  public int start(int id) {
    return starts[id];
  }

  public int idOf(Bytes key) {
    int hash = (int) Hashing.of(key);
    int mask = slots.length - 1;
    for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
      long entry = slots[slot];
      int id = (int) entry - 1;
      if (entry == 0) {
        return insert(key, hash, slot);
      } else if ((int) (entry >>> 32) == hash
          && Arrays.equals(keys, starts[id], starts[id + 1], key.array(), 0, key.length())) {
        return id;
      }
    }
  }

  private int insert(Bytes key, int hash, int slot) {
    int start = starts[size];
    keys = memory.atLeast(keys, (long) start + key.length());
    starts = memory.atLeast(starts, size + 2L);
    System.arraycopy(key.array(), 0, keys, start, key.length());
    starts[++size] = start + key.length();
    slots[slot] = (long) hash << 32 | size;
    if (size > slots.length / 2) {
      rehash();
    }
    return size - 1;
  }

  private void rehash() {
    long[] larger = memory.doubled(slots);
    int mask = larger.length - 1;
    for (long entry : slots) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & mask;
        while (larger[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        larger[slot] = entry;
      }
    }
    slots = larger;
  }
}
