package dev.weir.queue;

import static dev.weir.queue.Fixture.numbered;
import static dev.weir.testkit.TestTopics.uniqueName;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RetriesTest {
  private final Fixture f = new Fixture();

  @AfterEach
  void close() {
    f.close();
  }

  @Test
  void aJobThatIsAlwaysReleasedIsDeliveredFiveTimesAndIsThenADeadLetter() throws Exception {
    String id = f.queue.job("a").key("k").header("trace", "t1").enqueue();
    var seen = ConcurrentHashMap.<String>newKeySet();
    var timestamps = ConcurrentHashMap.<Instant>newKeySet();

    f.drain(
        f.workers(),
        job -> {
          seen.add(job.id() + new String(job.key(), UTF_8) + job.headers().toArray().length);
          timestamps.add(job.timestamp());
          job.release();
        });

    assertThat(f.runs).containsExactly("a#1", "a#2", "a#3", "a#4", "a#5");
    assertThat(id).isEqualTo(f.topic + ":0:0");
    assertThat(seen).containsExactly(id + "k1");
    DeadLetter letter = f.group.deadLetters().list().get(0);
    assertThat(letter.id()).isEqualTo(id);
    assertThat(letter.attempts()).isEqualTo(5);
    assertThat(letter.error()).contains("released");
    assertThat(letter.original().key()).asString(UTF_8).isEqualTo("k");
    assertThat(letter.original().headers())
        .containsExactly(new RecordHeader("trace", "t1".getBytes(UTF_8)));
    assertThat(timestamps).containsExactly(Instant.ofEpochMilli(letter.original().timestamp()));
    assertThat(f.counts()).containsExactly(0L, 0L, 1L);
  }

  @Test
  void oneJobInTenAlwaysFailsAndTheRestDoNotWaitForIt() throws Exception {
    f.topics.send(f.topic, numbered(1_000));

    f.drain(
        f.workers().concurrency(20).backoff(ofHours(1)),
        job -> {
          if (job.value().endsWith("0")) {
            throw new IOException("down");
          }
        });

    assertThat(f.runs).hasSize(1_000).doesNotHaveDuplicates().allMatch(run -> run.endsWith("#1"));
    assertThat(f.counts()).containsExactly(0L, 100L, 0L);
  }

  @Test
  void failuresBackOffUnlessTheyAreNeverRetriedOrTheHandlerChooses() {
    f.topics.send(f.topic, "flaky", "invalid", "rejected", "later");
    var starts = new ConcurrentHashMap<String, Long>();

    f.start(
        f.workers().attempts(3).backoff(ofMillis(300)).neverRetry(IllegalArgumentException.class),
        job -> {
          starts.put(job.value() + job.attempt(), System.currentTimeMillis());
          switch (job.value()) {
            case "flaky" -> throw new IOException("no route");
            case "invalid" -> throw new ExecutionException(new NumberFormatException("x"));
            case "rejected" -> job.reject("no such dish");
            default -> {
              if (job.attempt() == 1) {
                job.retryAfter(ofMillis(1_200));
              }
            }
          }
        });
    f.awaitRuns(7);
    f.awaitCounts(0, 0, 3);

    assertThat(starts.get("flaky2") - starts.get("flaky1")).isGreaterThanOrEqualTo(300);
    assertThat(starts.get("flaky3") - starts.get("flaky2")).isGreaterThanOrEqualTo(600);
    assertThat(starts.get("later2") - starts.get("later1")).isGreaterThanOrEqualTo(1_200);
    assertThat(f.runs).hasSize(7);
    assertThat(f.group.deadLetters().list())
        .map(letter -> Fixture.value(letter) + " " + letter.attempts() + " " + letter.error())
        .satisfiesExactlyInAnyOrder(
            text -> assertThat(text).isEqualTo("flaky 3 java.io.IOException: no route"),
            text -> assertThat(text).startsWith("invalid 1 ").contains("NumberFormatException"),
            text -> assertThat(text).isEqualTo("rejected 1 no such dish"));
  }

  @Test
  void aScheduledJobWaitsForItsTimeInEachGroup() {
    Instant due = Instant.now().plusSeconds(3);
    f.queue.job("soon").id("mine").at(due).enqueue();
    f.queue.enqueue("tomorrow", ofHours(24));
    assertThat(f.counts().get(1)).isPositive();
    var starts = new ConcurrentLinkedQueue<Instant>();
    Handler<String> handler =
        job -> {
          assertThat(job.id()).isEqualTo("mine");
          starts.add(Instant.now());
        };

    f.start(f.workers(), handler);
    f.start(f.queue.workers(uniqueName("other")), handler);
    f.awaitRuns(2);
    f.awaitCounts(0, 1, 0);

    assertThat(f.runs).containsExactly("soon#1", "soon#1");
    assertThat(starts).hasSize(2).noneMatch(due::isAfter);
  }
}
