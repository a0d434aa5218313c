package dev.weir.local.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Cluster;
import dev.weir.core.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/** The matching server and client properties for SASL/PLAIN and TLS. */
final class Security {
  private static final String LOGIN = PlainLoginModule.class.getName() + " required";
  private static final String ALIAS = "broker";

  /** It guards nothing: the key is made for one run, on loopback. */
  private static final String STORE_PASSWORD = "throw-away";

  private final Map<String, String> passwords;
  private final Map<String, String> server = new HashMap<>();
  private String certificate = "";

  Security(Options options, Path directory) throws IOException {
    passwords = options.passwords();
    if (!passwords.isEmpty()) {
      var users = new StringBuilder(LOGIN);
      passwords.forEach((name, secret) -> users.append(" user_" + name + "=" + quoted(secret)));
      server.put("sasl.enabled.mechanisms", "PLAIN");
      server.put("listener.name.sasl_plaintext.plain.sasl.jaas.config", users + ";");
      server.put("listener.name.sasl_ssl.plain.sasl.jaas.config", users + ";");
    }
    if (options.tls()) {
      Path keyStore = directory.resolve("tls.p12");
      certificate = createCertificate(keyStore);
      server.put("ssl.keystore.type", "PKCS12");
      server.put("ssl.keystore.location", keyStore.toString());
      server.put("ssl.keystore.password", STORE_PASSWORD);
    }
  }

  Map<String, String> serverProperties() {
    return server;
  }

  Cluster trusting(Cluster cluster) {
    return cluster
        .with("ssl.truststore.type", "PEM")
        .with("ssl.truststore.certificates", certificate);
  }

  Cluster signedIn(Cluster cluster, String user) {
    String password = passwords.get(user);
    if (password == null) {
      throw new WeirException(
          "This cluster has no user '%s'. Its users are %s."
              .formatted(user, new TreeSet<>(passwords.keySet())));
    }
    return cluster
        .with("sasl.mechanism", "PLAIN")
        .with(
            "sasl.jaas.config",
            LOGIN + " username=" + quoted(user) + " password=" + quoted(password) + ";");
  }

  private static String quoted(String text) {
    return '"'
        + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("\r", "\\r")
        + '"';
  }

  /** Java has no public API that signs a certificate, but every JDK has keytool. */
  private static String createCertificate(Path keyStore) throws IOException {
    Files.deleteIfExists(keyStore);
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-J-XX:TieredStopAtLevel=1",
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                ALIAS,
                "-dname",
                "CN=localhost",
                "-ext",
                "SAN=dns:localhost,ip:" + Ports.HOST,
                "-validity",
                "365",
                "-keystore",
                keyStore.toString(),
                "-storepass",
                STORE_PASSWORD)
            .redirectErrorStream(true)
            .start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.onExit().join().exitValue() != 0) {
      throw new WeirException("keytool could not make a TLS certificate: " + output.strip());
    }
    try {
      byte[] encoded =
          KeyStore.getInstance(keyStore.toFile(), STORE_PASSWORD.toCharArray())
              .getCertificate(ALIAS)
              .getEncoded();
      return "-----BEGIN CERTIFICATE----- %s -----END CERTIFICATE-----"
          .formatted(Base64.getEncoder().encodeToString(encoded));
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }
}
