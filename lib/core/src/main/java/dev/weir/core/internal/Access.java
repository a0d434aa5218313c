package dev.weir.core.internal;

import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;

/** What a request asks of the cluster, in the terms of an ACL. It gives an error its subject. */
public record Access(AclOperation operation, ResourceType type, String name) {
  private static final Pattern WORD_START = Pattern.compile("(?:^|_)([a-z])");

  public static Access topic(AclOperation operation, String topic) {
    return new Access(operation, ResourceType.TOPIC, topic);
  }

  public static Access group(AclOperation operation, String group) {
    return new Access(operation, ResourceType.GROUP, group);
  }

  public static Access transactionalId(AclOperation operation, String id) {
    return new Access(operation, ResourceType.TRANSACTIONAL_ID, id);
  }

  public static Access cluster(AclOperation operation) {
    return new Access(operation, ResourceType.CLUSTER, "");
  }

  /** The arguments of Kafka's ACL tool that grant this. */
  public String aclArguments() {
    String operationName =
        WORD_START
            .matcher(lower(operation))
            .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
    String flag = "--operation " + operationName + " --" + lower(type).replace('_', '-');
    return type == ResourceType.CLUSTER ? flag : flag + " " + shellWord(name);
  }

  /** Words that follow "to", as in "write to topic 'orders'". */
  @Override
  public String toString() {
    String verb =
        switch (operation) {
          case WRITE, IDEMPOTENT_WRITE -> "write to";
          case DESCRIBE_CONFIGS -> "read the settings of";
          case ALTER_CONFIGS -> "change the settings of";
          default -> lower(operation).replace('_', ' ');
        };
    return type == ResourceType.CLUSTER
        ? verb + " the cluster"
        : verb + " " + lower(type).replace('_', ' ') + " '" + name + "'";
  }

  /** A name as one word of a command that the user may paste. */
  public static String shellWord(String text) {
    return text.matches("[\\w.-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
