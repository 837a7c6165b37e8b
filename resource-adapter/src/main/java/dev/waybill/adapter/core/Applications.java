package dev.waybill.adapter.core;

import dev.waybill.security.Principal;
import java.util.regex.Pattern;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Says which deployed application is calling. */
public final class Applications {
    private static final Pattern VERSION = Pattern.compile("(?<=.)[-_:]v?\\d+(\\.\\d+|-SNAPSHOT).*");

    private Applications() {}

    /** A thread that the container does not manage belongs to no application, and acts as {@code app:unknown}. */
    @SuppressWarnings("BanJNDI") // A fixed name in the server's own namespace.
    public static Principal current() {
        try {
            return named(InitialContext.doLookup("java:app/AppName"));
        } catch (NamingException outsideAnApplication) {
            return Principal.application("unknown");
        }
    }

    /** A server names an application after its file, and {@code shop-1.3.war} must be who {@code shop-1.2.war} was. */
    static Principal named(String deployedAs) {
        return Principal.application(VERSION.matcher(deployedAs).replaceFirst(""));
    }
}
