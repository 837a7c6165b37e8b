package dev.waybill.insurance.service;

import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** The agents who have been at work since the start. A company's directory cannot be listed, so this is who is known. */
@ApplicationScoped
public class Roster {
    private final Set<String> names = new ConcurrentSkipListSet<>();

    public void noteAtWork(String agent) {
        names.add(agent);
    }

    /** Sorted. */
    public List<String> agents() {
        return List.copyOf(names);
    }
}
