package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.tests.samples.FailingStart;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code waybill serve} without the demo: what it says, what it protects and what it refuses. */
@Tag(WaybillServe.ALSO_ON_MICRO_7)
class ServeIT {
    private static final String VISIBLE_CLASSES = """
            <% for (String name : request.getParameterValues("class")) { %>
              <%= application.getClassLoader().getResource(name.replace('.', '/') + ".class") != null %>
            <% } %>
            """;

    private static WaybillServe server;

    @BeforeAll
    static void serveTheInsuranceApplicationAndAUsersOwn() {
        Path own = Workspace.export(ShrinkWrap.create(WebArchive.class, "my shop.war")
                .addAsWebResource(new StringAsset("open"), "sign.txt")
                .addAsWebResource(new StringAsset(VISIBLE_CLASSES), "visible.jsp"));
        String insurance =
                Workspace.distribution().resolve("deploy/insurance.war").toString();
        server = WaybillServe.with("--deploy", insurance, "--deploy", own.toString())
                .started();
    }

    @AfterAll
    static void sigtermStopsTheServerAndLeavesNoTemporaryFiles() {
        server.close();
        assertThat(server.data().resolve("payara-runtime")).doesNotExist();
    }

    @Test
    void aUsersArchiveIsServedUnderItsName() {
        assertThat(new Client(server.address())
                        .get("/my-shop/sign.txt")
                        .expect(200)
                        .body())
                .isEqualTo("open");
    }

    @Test
    void anApplicationSeesWaybillsApiButNoneOfItsLibraries() {
        String query = "class=dev.waybill.api.Waybill&class=org.rocksdb.RocksDB&class=org.bouncycastle.util.Arrays";

        assertThat(new Client(server.address())
                        .get("/my-shop/visible.jsp?" + query)
                        .expect(200)
                        .body())
                .isEqualToIgnoringWhitespace("true false false");
    }

    @Test
    void withoutTheSettingThereAreNoSimulatorsDemoMembersOrAgents() {
        Client admin = server.client("admin");
        admin.get("/api/callbacks").expect(200);

        admin.put("/api/demo/hosts/health", Map.of("online", true)).expect(404);
        admin.get("/api/demo/hosts/health/members/M1001").expect(404);
        assertThat(admin.post("/api/address-changes", Client.move("M1001", "1 Main St"))
                        .body())
                .contains("memberId");
        assertThat(server.data().resolve("initial-passwords.txt")).content().doesNotContain("agent1");
    }

    @Test
    void outputThatIsNoTerminalNamesThePasswordsFileButNoPassword() {
        String password = server.password("admin");

        assertThat(server.command().output())
                .contains(
                        server.address().toString(),
                        server.data().resolve("initial-passwords.txt").toString())
                .doesNotContain(password);
        assertThat(server.data().resolve("logs/server.0.log"))
                .content()
                .contains("Payara Micro")
                .doesNotContain(password);
    }

    @Test
    void theDataFolderIsClosedToOtherUsers() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(server.data())))
                .isEqualTo("rwx------");
    }

    @Test
    void aSecondServerOnTheSameDataFolderIsRefusedAndTheFirstGoesOn() {
        assertThat(new WaybillServe(server.data()).launch().awaitFailure()).contains(server.data() + " is in use");

        server.client("admin").get("/api/callbacks").expect(200);
    }

    @Test
    void payarasServicesStartOnOneThreadBecauseTheyRaceOnSeveral() {
        String jcmd = Path.of(System.getProperty("java.home"), "bin/jcmd").toString();

        assertThat(Command.run(jcmd, Long.toString(server.process().pid()), "VM.system_properties"))
                .contains("org.glassfish.startupThreadPolicy=USE_NO_THREADS");
    }

    @Test
    void aBusyPortIsNamed() {
        assertThat(WaybillServe.with().onPort(server.port()).launch().awaitFailure())
                .contains("port " + server.port(), "WAYBILL_PORT");
    }

    @Test
    void anOldJavaIsNamed() throws IOException {
        Path jdk = Workspace.newFolder("jdk");
        Path java = Files.createDirectory(jdk.resolve("bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"11.0.2\" 2019-01-15' >&2\n");
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));

        assertThat(WaybillServe.with().set("JAVA_HOME", jdk.toString()).launch().awaitFailure())
                .contains(java + " is older than Java 17");
    }

    @Test
    void aFailedDeploymentEndsTheCommandWithItsCause() {
        Path broken = Workspace.export(
                ShrinkWrap.create(WebArchive.class, "broken.war").addClass(FailingStart.class));

        assertThat(WaybillServe.with("--deploy", broken.toString()).launch().awaitFailure())
                .contains("Cannot deploy " + broken, FailingStart.CAUSE);
    }
}
