package dev.weir.core.internal.groups;

import dev.weir.core.RecordCount;
import dev.weir.core.Reset;
import dev.weir.core.ResetPlan;
import dev.weir.core.internal.Times;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The offset that a partition is to get, and why if that is not plain.
 *
 * @param offset empty to take the offset away
 * @param warns whether the user gets less than was asked for
 */
record Aim(OptionalLong offset, String note, boolean warns) {

  static Aim at(long offset, String note) {
    return new Aim(OptionalLong.of(offset), note, false);
  }

  static Aim warning(long offset, String note) {
    return new Aim(OptionalLong.of(offset), note, true);
  }

  /**
   * Decides where a target leads.
   *
   * @param old needed for a shift
   * @param first for a time, the first record at or after it, if there is one
   */
  static Aim of(
      Reset.Target target,
      TopicPartition partition,
      Log log,
      @Nullable Position old,
      @Nullable ListOffsetsResultInfo first) {
    if (target instanceof Reset.Offset given) {
      return within(log, BigInteger.valueOf(given.offset()));
    }
    if (target instanceof Reset.Offsets given) {
      return within(
          log, BigInteger.valueOf(Objects.requireNonNull(given.offsets().get(partition))));
    }
    if (target instanceof Reset.Shift shift) {
      long from = Objects.requireNonNull(old).offset();
      return within(log, BigInteger.valueOf(from).add(BigInteger.valueOf(shift.offsets())));
    }
    if (target instanceof Reset.Time time) {
      return atTime(log, time, first);
    }
    return switch ((Reset.Place) target) {
      case EARLIEST -> at(log.start(), "");
      case LATEST -> at(log.end(), "");
      case CURRENT -> at(old == null ? log.end() : old.offset(), "");
    };
  }

  /** An undo restores the very offset, also one that the log no longer holds. */
  static Aim restoring(Optional<Position> before, Log log) {
    if (before.isEmpty()) {
      return new Aim(OptionalLong.empty(), "it had no offset before the reset", false);
    }
    long offset = before.get().offset();
    return log.clamp(offset) == offset
        ? at(offset, "")
        : warning(offset, "the old offset is outside the log, so auto.offset.reset will apply");
  }

  /** What this does to a group, given the count of records between its old and new offsets. */
  ResetPlan.Move move(
      TopicPartition partition, Log log, @Nullable Position old, RecordCount between) {
    var notes = new ArrayList<>(note.isEmpty() ? List.<String>of() : List.of(note));
    RecordCount again = RecordCount.NONE;
    RecordCount skipped = RecordCount.NONE;
    if (old == null) {
      if (offset.isPresent()) {
        notes.add("it had no offset, and will have " + between + " waiting");
      }
    } else if (offset.isPresent()) {
      long to = log.clamp(offset.getAsLong());
      long from = log.clamp(old.offset());
      long finished = old.finishedAhead(log);
      boolean allFinished = finished == log.end() - from;
      // Which of a share group's records are the finished ones is known only if all are.
      long forgotten = Math.min(finished, log.end() - to);
      again = new RecordCount(forgotten, between.exact() && (to <= from || allFinished));
      if (to <= from) {
        again = again.plus(between);
      } else {
        long unfinished = log.end() - from - finished;
        skipped =
            new RecordCount(
                Math.min(between.records(), unfinished),
                between.exact() && (finished == 0 || to == log.end()));
      }
    }
    return new ResetPlan.Move(
        partition,
        old == null ? OptionalLong.empty() : OptionalLong.of(old.offset()),
        offset,
        again,
        skipped,
        String.join("; ", notes));
  }

  private static Aim within(Log log, BigInteger wanted) {
    if (wanted.compareTo(BigInteger.valueOf(log.end())) > 0) {
      return warning(log.end(), "offset " + wanted + " is out of range, so it goes to the end");
    }
    if (wanted.compareTo(BigInteger.valueOf(log.start())) < 0) {
      String why = wanted.signum() < 0 ? " is out of range" : " was removed by retention";
      return warning(log.start(), "offset " + wanted + why + ", so it goes to the earliest offset");
    }
    return at(wanted.longValueExact(), "");
  }

  private static Aim atTime(Log log, Reset.Time target, @Nullable ListOffsetsResultInfo first) {
    if (log.start() == log.end()) {
      return log.start() == 0
          ? at(0, "the partition is empty, so it goes to the end")
          : warning(
              log.end(),
              "the partition is empty, as its records were removed by retention, so it goes to the end");
    }
    if (first == null) {
      return at(log.end(), "there is no later record, so it goes to the end");
    }
    if (log.start() > 0 && first.offset() <= log.start() && first.timestamp() > millis(target)) {
      return warning(
          log.start(),
          "records before %s were removed by retention, so it goes to the earliest offset"
              .formatted(Times.format(first.timestamp())));
    }
    return at(log.clamp(first.offset()), "");
  }

  /** Kafka reads a negative timestamp as a code, such as that for the latest offset. */
  static long millis(Reset.Time target) {
    return target.time().getEpochSecond() < 0 ? 0 : target.time().toEpochMilli();
  }
}
