package dev.waybill.tests.newcomer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Saves the guides' files and types their commands, so that a guide cannot go out of date unnoticed. */
class GuidesIT {
    @Test
    void unitTesting() throws IOException {
        Guide guide = Guide.read("docs/unit-testing.md");
        Newcomer user = new Newcomer().withThisBuildInstalled();
        Path project = user.home().resolve("billing");
        guide.saveFilesIn(project);

        assertThat(user.run(project, String.join("", guide.commands()))).contains(guide.outputs());
    }

    /** From a clean copy of the source, and a Maven repository with no Waybill in it. */
    @Test
    @Tag("slow")
    void firstMdb() throws IOException {
        Guide guide = Guide.read("docs/first-mdb.md");
        List<String> commands = guide.commands();
        String port = Integer.toString(Workspace.freePort());
        Newcomer user = new Newcomer();
        Path source = user.copy(Newcomer.SOURCE, "waybill");
        guide.saveFilesIn(user.home().resolve("shop"));
        String firstTerminal = String.join("", commands.subList(0, commands.size() - 1));
        String secondTerminal = commands.get(commands.size() - 1).replace(":8080/", ":" + port + "/");

        // With "exec", the server is the process that the test started.
        Command server = user.type(
                source, firstTerminal.replace("\nwaybill serve", "\nexec waybill serve"), Map.of("WAYBILL_PORT", port));
        try {
            server.awaitOutput("Waybill is ready");
            assertThat(user.run(user.home(), secondTerminal)).contains("Accepted");
            assertThat(guide.outputs()).isNotEmpty().allSatisfy(server::awaitOutput);
        } finally {
            server.process().destroy();
            server.awaitExit();
        }
        assertSourcesAndJavadoc(user, "api", "dev/waybill/api/Waybill", "dev/waybill/log/");
        assertSourcesAndJavadoc(user, "jms", "dev/waybill/jms/WaybillConnectionFactory", "dev/waybill/jms/classic/");
        assertSourcesAndJavadoc(
                user, "reactive-messaging", "dev/waybill/reactive/NotNow", "dev/waybill/reactive/connector/");
    }

    private static void assertSourcesAndJavadoc(Newcomer user, String module, String publicType, String internalPackage)
            throws IOException {
        assertThat(entriesOf(user.installed(module, "-sources.jar"))).contains(publicType + ".java", internalPackage);
        assertThat(entriesOf(user.installed(module, "-javadoc.jar")))
                .contains(publicType + ".html")
                .noneMatch(entry -> entry.startsWith(internalPackage));
    }

    private static List<String> entriesOf(Path jar) throws IOException {
        try (var zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }
}
