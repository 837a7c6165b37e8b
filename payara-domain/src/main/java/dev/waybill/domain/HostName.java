package dev.waybill.domain;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** The name in a domain's XA branches while it has no {@code xa-servername}. */
public final class HostName {
    private HostName() {}

    /** Includes Payara's stand-in for a name that does not resolve. */
    public static String asPayaraSeesIt() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "UnknownHost";
        }
    }
}
