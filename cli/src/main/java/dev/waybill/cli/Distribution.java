package dev.waybill.cli;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** The files of the unpacked distribution that this command runs from. */
record Distribution(Path home) {
    static Distribution locate() {
        String jar = Distribution.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString();
        return new Distribution(Path.of(URI.create(jar)).resolve("../..").normalize());
    }

    Path adapter() {
        return home.resolve("deploy/waybill.rar");
    }

    Path console() {
        return home.resolve("deploy/" + Application.CONSOLE + ".war");
    }

    Path insurance() {
        return home.resolve("deploy/" + Application.INSURANCE + ".war");
    }

    Path payaraMicro() {
        return home.resolve("payara-micro.jar");
    }

    Path microExtension() {
        return home.resolve("server/waybill-micro-extension.jar");
    }

    /** The folders of the jars that every command but {@code serve} needs. */
    List<Path> adminLibraries() {
        return List.of(home.resolve("lib"), home.resolve("server/admin"));
    }

    Path postgresDriver() {
        return home.resolve("lib/postgresql.jar");
    }

    Path h2Recovery() {
        return home.resolve("server/waybill-h2-recovery.jar");
    }
}
