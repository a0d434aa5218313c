package dev.weir.queue.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.WeirException;
import java.util.HexFormat;
import java.util.zip.CRC32;
import org.apache.kafka.common.TopicPartition;

/** The names of all that Weir keeps for one group on one topic. */
public final class QueueNames {
  private static final int LONGEST_TOPIC_PART = 80;
  private static final int LONGEST_GROUP_PART = 60;
  private static final String VERSION = ".v" + JobHeaders.VERSION;

  private final String topic;
  private final String group;
  private final String stem;
  private final String netSuffix;
  private final TopicPartition retry;
  private final TopicPartition dead;
  private final String delay;

  public QueueNames(String prefix, String topic, String group) {
    if (group.isBlank() || !group.strip().equals(group)) {
      throw new WeirException(
          "A group needs a name, with no spaces around it, unlike '" + group + "'.");
    }
    this.topic = topic;
    this.group = group;
    // The group's part has no dot, so that no two pairs of topic and group share a stem.
    String groupPart = part(group, "[^\\w-]", LONGEST_GROUP_PART);
    stem = prefix + "queue." + part(topic, "[^\\w.-]", LONGEST_TOPIC_PART) + "." + groupPart + ".";
    netSuffix = prefix + "queue." + groupPart + VERSION;
    retry = new TopicPartition(stem + "retry" + VERSION, 0);
    dead = new TopicPartition(stem + "dead" + VERSION, 0);
    delay = stem + "delay" + VERSION;
  }

  public String topic() {
    return topic;
  }

  public String group() {
    return group;
  }

  /** What starts each name below, apart from the net's. */
  public String stem() {
    return stem;
  }

  /** Jobs that are due again. */
  public TopicPartition retry() {
    return retry;
  }

  public TopicPartition dead() {
    return dead;
  }

  /** The topic whose partitions are the {@link DelayLevels}. */
  public String delay() {
    return delay;
  }

  /**
   * The net is the broker's own dead-letter topic. A group has one for all its topics, and its name
   * is this after a prefix that the broker demands.
   */
  public String netSuffix() {
    return netSuffix;
  }

  /** A name that no topic has, for a consumer that must be subscribed and get nothing. */
  public String noTopic() {
    return stem + "none";
  }

  /** The consumer group that shares out the delay levels. */
  public String moverGroup() {
    return stem + "mover";
  }

  public String moverTransactions(String workerId) {
    return stem + "mover." + workerId;
  }

  /** One id for all redrives, so that a new one fences the one before. */
  public String redriveTransactions() {
    return stem + "redrive";
  }

  private static String part(String name, String forbidden, int longest) {
    String legal = name.replaceAll(forbidden, "-");
    if (legal.equals(name) && name.length() <= longest) {
      return name;
    }
    var checksum = new CRC32();
    checksum.update(name.getBytes(UTF_8));
    return legal.substring(0, Math.min(legal.length(), longest))
        + "-"
        + HexFormat.of().toHexDigits((int) checksum.getValue());
  }
}
