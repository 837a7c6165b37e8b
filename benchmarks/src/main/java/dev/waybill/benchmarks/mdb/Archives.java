package dev.waybill.benchmarks.mdb;

import dev.waybill.benchmarks.Archive;
import dev.waybill.benchmarks.Ledger;
import dev.waybill.benchmarks.mdb.deployed.ArtemisWithBroker;
import dev.waybill.benchmarks.mdb.deployed.Drain;
import dev.waybill.benchmarks.mdb.deployed.Names;
import dev.waybill.benchmarks.mdb.deployed.TrialServlet;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Packs what the benchmark deploys. */
final class Archives {
    private static final String DESCRIPTORS = "dev/waybill/benchmarks/mdb/";
    private static final String CLASSES = "WEB-INF/classes/";
    private static final String ARTEMIS_JARS =
            "artemis|activemq-artemis-native|netty|jctools|jgroups|commons|caffeine|micrometer|slf4j";

    private Archives() {}

    /** The providers' applications differ only in the adapter that their descriptors name. */
    static Path application(Path folder, Provider provider, Shape shape, int concurrency) throws IOException {
        Archive war = new Archive().classes(CLASSES, TrialServlet.class, Drain.class, Ledger.class);
        for (Class<?> bean = shape.bean; bean != Object.class; bean = bean.getSuperclass()) {
            war.classes(CLASSES, bean);
        }
        return war.template("WEB-INF/web.xml", DESCRIPTORS + "web.xml", Names.FACTORY, provider.adapter())
                .template(
                        "WEB-INF/ejb-jar.xml",
                        DESCRIPTORS + "ejb-jar.xml",
                        shape.bean.getName(),
                        Names.BACKLOG,
                        concurrency)
                .template("WEB-INF/glassfish-ejb-jar.xml", DESCRIPTORS + "glassfish-ejb-jar.xml", provider.adapter())
                .writeTo(folder.resolve("measured.war"));
    }

    static Path artemisAdapter(Path folder, String tuning) throws IOException {
        Archive rar = new Archive()
                .template("META-INF/ra.xml", DESCRIPTORS + "ra.xml", folder.resolve("broker"), tuning)
                .file(new Archive().classes("", ArtemisWithBroker.class).writeTo(folder.resolve("broker.jar")));
        for (Path jar : jarsNamed(ARTEMIS_JARS)) {
            rar.file(jar);
        }
        return rar.writeTo(folder.resolve("artemis.rar"));
    }

    static Path postgresDriver() {
        return jarsNamed("postgresql").get(0);
    }

    private static List<Path> jarsNamed(String beginnings) {
        Pattern name = Pattern.compile("(" + beginnings + ")-.*\\.jar");
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(jar -> name.matcher(jar.getFileName().toString()).matches())
                .toList();
    }
}
