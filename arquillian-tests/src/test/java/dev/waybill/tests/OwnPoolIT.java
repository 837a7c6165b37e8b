package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Of the data sources that applications define, only those that recovery would miss are refused. */
@Tag("slow")
class OwnPoolIT {
    private static final String NOTHING_TO_RECOVER = """
            <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
              <data-source>
                <name>java:app/jdbc/memory</name>
                <class-name>org.h2.jdbcx.JdbcDataSource</class-name>
                <url>jdbc:h2:mem:cache</url>
              </data-source>
              <data-source>
                <name>java:app/jdbc/reports</name>
                <class-name>org.h2.jdbcx.JdbcDataSource</class-name>
                <url>jdbc:h2:./reports</url>
                <transactional>false</transactional>
              </data-source>
            </web-app>
            """;
    private static final String XA_POOL = """
            <!DOCTYPE resources PUBLIC "-//GlassFish.org//DTD GlassFish Application Server 3.1 Resource Definitions//EN"
                "http://glassfish.org/dtds/glassfish-resources_1_5.dtd">
            <resources>
              <jdbc-connection-pool name="stock" res-type="javax.sql.XADataSource"
                  datasource-classname="org.h2.jdbcx.JdbcDataSource"/>
              <jdbc-resource jndi-name="java:app/jdbc/stock" pool-name="stock"/>
            </resources>
            """;

    private static final String UNQUALIFIED = """
            <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
              <data-source>
                <name>jdbc/shop</name>
                <class-name>org.h2.jdbcx.JdbcDataSource</class-name>
                <url>jdbc:h2:./shop</url>
              </data-source>
            </web-app>
            """;

    @Test
    void aDefinitionIsReplacedInOneApplicationOnlyAndThenANewStoreIsRefused() throws IOException {
        WaybillServe server = WaybillServe.with("--deploy", defining("first.war"), "--deploy", defining("second.war"));
        server.set("WAYBILL_DATASOURCE_SHOP_URL", "jdbc:h2:" + server.data().resolveSibling("shop"))
                .set("WAYBILL_DATASOURCE_SHOP_JNDI", "java:comp/jdbc/shop");

        assertThat(server.launch().awaitFailure())
                .containsSubsequence("Deploying first", "Deploying second", "java:comp/jdbc/shop, as first does");

        Files.move(server.data().resolve("store"), server.data().resolveSibling("old-store"));
        assertThat(server.launch().awaitFailure())
                .contains("Put the old one back")
                .doesNotContain("Recovering");
    }

    private static String defining(String war) {
        return Workspace.export(ShrinkWrap.create(WebArchive.class, war).setWebXML(new StringAsset(UNQUALIFIED)))
                .toString();
    }

    @Test
    void anXaPoolInAResourcesFileIsRefused() {
        var harmless =
                ShrinkWrap.create(WebArchive.class, "harmless.war").setWebXML(new StringAsset(NOTHING_TO_RECOVER));
        var pooled = ShrinkWrap.create(WebArchive.class, "pooled.war")
                .addAsWebInfResource(new StringAsset(XA_POOL), "glassfish-resources.xml");

        WaybillServe server = WaybillServe.with(
                "--deploy",
                Workspace.export(harmless).toString(),
                "--deploy",
                Workspace.export(pooled).toString());

        assertThat(server.launch().awaitFailure())
                .containsSubsequence("Deploying harmless", "Deploying pooled", "no part in recovery")
                .contains("WAYBILL_DATASOURCE_STOCK_URL");
    }
}
