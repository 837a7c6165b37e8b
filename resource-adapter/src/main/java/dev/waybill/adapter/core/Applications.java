package dev.waybill.adapter.core;

import dev.waybill.security.Principal;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Says which deployed application is calling. */
public final class Applications {
    private Applications() {}

    /** A thread that the container does not manage belongs to no application, and acts as {@code app:unknown}. */
    @SuppressWarnings("BanJNDI") // A fixed name in the server's own namespace.
    public static Principal current() {
        try {
            return Principal.application(InitialContext.doLookup("java:app/AppName"));
        } catch (NamingException outsideAnApplication) {
            return Principal.application("unknown");
        }
    }
}
