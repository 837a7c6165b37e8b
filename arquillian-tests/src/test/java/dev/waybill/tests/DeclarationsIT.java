package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.tests.samples.declared.Declared;
import dev.waybill.tests.samples.declared.Dispatch;
import dev.waybill.tests.samples.declared.OwnProducer;
import dev.waybill.tests.samples.declared.Porter;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.PayaraDomain;
import dev.waybill.tests.support.Server;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.WildFly;
import dev.waybill.tests.support.Workspace;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Injection and declarations in the shapes that {@link AdapterContract}'s one WAR does not have. */
@Tag("slow")
class DeclarationsIT {
    private static final String BEYOND_ITS_RIGHTS = Declared.PARCELS + "waybill.acl.@node.allow.manage-users=app:post";

    @Test
    void theServersDeclarationsAreTheOwnersAndOverrideAnApplicationsValues() {
        Path post = Workspace.export(Declared.addTo(war("post"), Declared.PARCELS + "waybill.queues=own"));
        Path plain = Workspace.export(Declared.declaring(war("plain"), "waybill.queue.notes.maxAttempts=3"));
        Path older = Workspace.export(war("older").addClasses(Dispatch.class, Porter.class, OwnProducer.class));

        try (WaybillServe server = WaybillServe.with(
                        "--deploy", post.toString(), "--deploy", plain.toString(), "--deploy", older.toString())
                .set("WAYBILL_QUEUES", "Shared.Inbox")
                .set("WAYBILL_QUEUE_SHARED_INBOX_MAX_ATTEMPTS", "4")
                .set("WAYBILL_QUEUE_PARCELS_EU_MAXATTEMPTS", "7")
                .set("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Dwaybill.acl.Shared.Inbox.allow.send=app:post")
                .started()) {
            var application = new Declared(server, "post");
            assertThat(application.get("/describe?name=Shared.Inbox")).isEqualTo("system:owner: maxAttempts=4");
            assertThat(application.get("/describe?name=parcels.EU")).startsWith("app:post: maxAttempts=7,");
            assertThat(application.get("/describe?name=own")).isEqualTo("app:post: defaults");
            assertThat(new Declared(server, "older").get("/describe?name=Shared.Inbox"))
                    .isEqualTo("ACCESS_DENIED");
            new Declared(server, "older").assertItActsAsItselfOnAnyThread();
            Client admin = server.client("admin");
            assertThat(admin.get("/waybill/api/queues/notes").expect(200).body())
                    .contains("\"maxAttempts\":3", "app:plain");
        }
    }

    @Test
    void aMisspeltVariableEndsTheStart() {
        assertThat(WaybillServe.with()
                        .set("WAYBILL_QUEUE_ORDERS_MAXATEMPTS", "4")
                        .launch()
                        .awaitFailure())
                .contains("WAYBILL_QUEUE_ORDERS_MAXATEMPTS: There is no setting");
    }

    @Test
    void anEarBesideTheAdapterOnPayaraServer() {
        try (PayaraDomain domain = PayaraDomain.created("--stand-alone")) {
            domain.start();
            domain.deploy(earBeside());

            assertItWorks(domain);
        }
    }

    @Test
    void anEarThatHoldsTheAdapterOnPayaraServer() {
        try (PayaraDomain domain = PayaraDomain.created("--embedded")) {
            domain.start();
            domain.asadmin("deploy", earWithAdapter(BEYOND_ITS_RIGHTS).toString())
                    .awaitFailure();
            assertThat(domain.folder().resolve("logs/server.log"))
                    .content()
                    .contains("'app:post' lacks the right 'manage-acl' on '@node'");
            domain.deploy(earWithAdapter(Declared.PARCELS));

            assertItWorks(domain);
        }
    }

    @Test
    void anEarBesideTheAdapterOnWildFly() {
        try (WildFly server = WildFly.withAdapterBeside(earBeside())) {
            server.start();

            assertItWorks(server);
        }
    }

    @Test
    void anEarThatHoldsTheAdapterOnWildFly() {
        try (WildFly server = WildFly.withOwnEar(earWithAdapter(Declared.PARCELS))) {
            server.start();

            assertItWorks(server);
            assertThat(server.cli("deploy --force " + earWithAdapter(BEYOND_ITS_RIGHTS))
                            .awaitFailure())
                    .contains("'app:post' lacks the right 'manage-acl' on '@node'");
        }
    }

    private static void assertItWorks(Server server) {
        var application = new Declared(server, "post");
        application.assertItActsAsItselfOnAnyThread();
        application.assertItsMdbFollowsTheDeclarationsAsItsOwnIdentity();
        assertThat(application.get("/describe?name=labels")).isEqualTo("app:post: defaults");
    }

    private static WebArchive war(String name) {
        return ShrinkWrap.create(WebArchive.class, name + ".war");
    }

    private static Path earBeside() {
        return Workspace.export(Declared.ear("post", Declared.PARCELS));
    }

    private static Path earWithAdapter(String declarations) {
        return Workspace.export(Declared.ear("post", declarations)
                .addAsModule(
                        Workspace.distribution().resolve("deploy/waybill.rar").toFile()));
    }
}
