package dev.weir.queue;

import static dev.weir.queue.Fixture.numbered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeadLettersTest {
  private final Fixture f = new Fixture();

  record Order(String dish, int count) {}

  @AfterEach
  void close() {
    f.close();
  }

  @Test
  void anUndecodableJobIsADeadLetterWithItsBytesAndItsNeighboursRun() throws Exception {
    byte[] broken = {'{', (byte) 0xff, 0};
    var cooked = new ConcurrentLinkedQueue<Order>();
    try (var orders = JobQueue.of(f.cluster, f.topic, JsonSerde.of(Order.class));
        var raw = JobQueue.of(f.cluster, f.topic, Serdes.ByteArray())) {
      orders.enqueue(new Order("soup", 1));
      raw.enqueue(broken);
      orders.enqueue(new Order("pie", 2));
      var badTime = new ProducerRecord<String, String>(f.topic, "{}");
      badTime.headers().add(JobQueue.DUE_HEADER, "noon".getBytes(UTF_8));
      f.topics.send(List.of(badTime));

      try (var chefs =
          orders
              .workers(f.groupName)
              .stopWhenIdle(Duration.ZERO)
              .start(job -> cooked.add(job.value()))) {
        chefs.await();
      }
    }

    assertThat(cooked).containsExactly(new Order("soup", 1), new Order("pie", 2));
    List<DeadLetter> letters = f.group.deadLetters().list();
    assertThat(letters).hasSize(2);
    assertThat(letters.get(0).original().value()).isEqualTo(broken);
    assertThat(letters.get(0).error()).contains("cannot be decoded", "Order");
    assertThat(letters.get(1).error()).contains("weir.job.due", "'noon'");
  }

  @Test
  void aSelectionIsRedrivenWithItsIdAndFreshAttempts() throws Exception {
    f.queue.job("a").id("same").enqueue();
    f.queue.job("b").id("same").enqueue();
    f.queue.enqueue("c");
    f.drain(f.workers(), job -> job.reject("no"));
    f.runs.clear();
    DeadLetters selection = f.group.deadLetters().where(letter -> letter.id().equals("same"));

    assertThat(selection.list()).map(Fixture::value).containsExactly("a", "b");
    assertThat(f.counts()).containsExactly(0L, 0L, 3L);
    assertThat(selection.redrive()).isEqualTo(2);
    assertThat(selection.redrive()).isZero();
    assertThat(f.counts()).containsExactly(2L, 0L, 1L);

    f.drain(
        f.workers(),
        job -> {
          if (job.value().equals("b")) {
            job.reject("again " + job.id());
          }
        });
    assertThat(f.runs).containsExactly("a#1", "b#1");
    assertThat(f.group.deadLetters().list())
        .map(DeadLetter::error)
        .containsExactly("no", "again same");
    assertThat(f.group.deadLetters().purge()).isEqualTo(2);
    assertThat(f.counts()).containsExactly(0L, 0L, 0L);
  }

  @Test
  void aRedriveThatIsInterruptedOrOvertakenMovesEachLetterOnce() throws Exception {
    f.topics.send(f.topic, numbered(1_200));
    f.drain(f.workers().prefetch(400), job -> job.reject("no"));
    f.runs.clear();
    var seen = new AtomicInteger();

    assertThatThrownBy(
            () ->
                f.group
                    .deadLetters()
                    .where(
                        letter -> {
                          if (seen.incrementAndGet() == 700) {
                            throw new IllegalStateException("interrupted");
                          }
                          return true;
                        })
                    .redrive())
        .hasMessage("interrupted");
    assertThat(f.counts()).containsExactly(500L, 0L, 700L);
    var overtaken = new AtomicBoolean();
    assertThatThrownBy(
            () ->
                f.group
                    .deadLetters()
                    .where(
                        letter ->
                            overtaken.getAndSet(true) || f.group.deadLetters().redrive() == 700)
                    .redrive())
        .hasMessageContaining("Another redrive");

    f.drain(f.workers().prefetch(400), job -> {});
    assertThat(f.runs).hasSize(1_200).doesNotHaveDuplicates();
    assertThat(f.counts()).containsExactly(0L, 0L, 0L);
  }

  @Test
  void finishedRetriesAndClearedLettersAreTrimmed() throws Exception {
    f.topics.send(f.topic, "a", "b");
    f.drain(f.workers().attempts(3), Job::release);
    List<DeadLetter> letters = f.group.deadLetters().list();
    f.group.deadLetters().where(letter -> letter.id().equals(letters.get(0).id())).purge();

    f.start(f.workers(), job -> {});

    Fixture.until(() -> logStart(f.names.retry()) > 0);
    assertThat(logStart(f.names.dead())).isOne();
    assertThat(f.group.deadLetters().list())
        .map(DeadLetter::id)
        .containsExactly(letters.get(1).id());
  }

  @Test
  void aJobThatFillsItsTopicsLimitCanStillFail() throws Exception {
    try (var large = new Fixture(1, Map.of("max.message.bytes", "2000000"));
        var queue =
            JobQueue.of(
                f.cluster.with("max.request.size", "3000000"), large.topic, Serdes.String())) {
      queue.enqueue("x".repeat(1_999_900));

      large.drain(large.workers().attempts(2), Job::release);

      assertThat(large.group.deadLetters().list().get(0).original().value()).hasSize(1_999_900);
    }
  }

  private static long logStart(TopicPartition log) throws Exception {
    return Fixture.admin()
        .listOffsets(Map.of(log, OffsetSpec.earliest()))
        .partitionResult(log)
        .get()
        .offset();
  }

  @Test
  void whatTheBrokerGivesUpOnIsListedWithItsHeadersAndRedriven() throws Exception {
    f.setOnGroup("share.delivery.count.limit", "2");
    f.drain(f.workers(), job -> {});
    f.queue.job("a").id("mine").header("trace", "t1").enqueue();
    Map<String, Object> settings = f.cluster.clientProperties();
    settings.put("group.id", f.groupName);
    settings.put("share.acknowledgement.mode", "explicit");
    try (var other =
        new KafkaShareConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      other.subscribe(List.of(f.topic));
      for (int deliveries = 0; deliveries < 2; ) {
        for (ConsumerRecord<String, String> record : other.poll(ofMillis(100))) {
          other.acknowledge(record, AcknowledgeType.RELEASE);
          deliveries++;
        }
      }
    }
    f.awaitCounts(0, 0, 1);

    DeadLetter letter = f.group.deadLetters().list().get(0);
    assertThat(letter.id()).isEqualTo("mine");
    assertThat(letter.error()).contains("broker gave up", "delivery 2");
    assertThat(letter.original().headers()).map(Header::key).containsExactly("trace");
    assertThat(f.group.deadLetters().redrive()).isOne();
    f.drain(f.workers(), job -> {});
    assertThat(f.runs).containsExactly("a#1");
    assertThat(f.counts()).containsExactly(0L, 0L, 0L);
  }
}
