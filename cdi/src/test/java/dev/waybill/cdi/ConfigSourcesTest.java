package dev.waybill.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigSourcesTest {
    @TempDir
    Path folder;

    @AfterEach
    void clearProperties() {
        System.getProperties().keySet().removeIf(key -> key.toString().matches("waybill\\.(queue|acl).*"));
    }

    @Test
    void theServersKeysAreNotTheApplicationsNorTheOtherWayRound() throws IOException {
        System.setProperty("waybill.acl.@node.allow.read-audit", "group:auditors");
        System.setProperty("waybill.queues", "shared");

        assertThat(application("waybill.queues=own\nwaybill.port=1\nshop.queue=x"))
                .containsOnly(entry("waybill.queues", "own"));
        assertThat(ConfigSources.ofServer())
                .containsOnly(
                        entry("waybill.acl.@node.allow.read-audit", "group:auditors"),
                        entry("waybill.queues", "shared"),
                        entry("WAYBILL_QUEUE_FROM_THE_POM_MAX_ATTEMPTS", "3"));
    }

    @Test
    void profilesExpressionsAndOverridesWorkAsForAnyKey() throws IOException {
        System.setProperty("waybill.queue.c.maxAttempts", "9");

        assertThat(application("""
                        mp.config.profile=live
                        %live.waybill.queue.a.maxAttempts=${attempts}
                        %test.waybill.queue.b.maxAttempts=1
                        waybill.queue.c.maxAttempts=2
                        waybill.queue.c.label=
                        waybill.queue.d.label=${nothing:}
                        attempts=5
                        """))
                .containsOnly(
                        entry("waybill.queue.a.maxAttempts", "5"),
                        entry("waybill.queue.c.maxAttempts", "9"),
                        entry("waybill.queue.c.label", ""),
                        entry("waybill.queue.d.label", ""));
    }

    @Test
    void anExpressionThatGivesNothingIsNotAnEmptyRule() {
        assertThatThrownBy(() -> application("waybill.topic.news.subscriber.eu.rule=${rule}"))
                .hasMessage("waybill.topic.news.subscriber.eu.rule: ${rule} has no value");
    }

    private Map<String, String> application(String file) throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("META-INF")).resolve("microprofile-config.properties"), file);
        try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            return ConfigSources.ofApplication(loader);
        }
    }
}
