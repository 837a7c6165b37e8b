package dev.waybill.insurance.hosts;

import java.net.URI;

/** Where a host listens, and the bearer token that it expects, or an empty one if it expects none. */
public record Endpoint(URI base, String token) {
    URI resolve(String path) {
        return URI.create(base.toString().replaceFirst("/*$", "/") + path);
    }

    @Override
    public String toString() {
        return base.toString();
    }
}
