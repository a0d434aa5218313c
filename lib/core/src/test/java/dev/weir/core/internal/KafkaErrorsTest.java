package dev.weir.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Cluster;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.Test;

class KafkaErrorsTest {
  private final Cluster cluster =
      Cluster.at("kafka:9092").with("sasl.jaas.config", "M required clientSecret='correct-horse';");

  @Test
  void aSecretThatAServerEchoesIsHidden() {
    var echo = new SaslAuthenticationException("No client has the secret correct-horse");

    assertThat(KafkaErrors.explain(cluster, echo, Access.cluster(AclOperation.DESCRIBE)))
        .hasMessageContaining("has the secret [hidden]")
        .hasNoCause();
  }

  @Test
  void aNameInASuggestedCommandStaysOneWord() {
    var denial = GroupAuthorizationException.forGroupId("it's $(mine)");

    assertThat(KafkaErrors.explain(cluster, denial, Access.topic(AclOperation.READ, "orders")))
        .hasMessageEndingWith("--operation Read --group 'it'\\''s $(mine)'");
  }
}
