package dev.waybill.tests.support;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import shark.CloseableHeapGraph;
import shark.GcRoot;
import shark.HeapObject;
import shark.HeapObject.HeapClass;
import shark.HeapObject.HeapInstance;
import shark.HeapObject.HeapObjectArray;
import shark.HeapValue;
import shark.HprofHeapGraph;
import shark.HprofIndex;

/**
 * Says what keeps each copy of a class loaded.
 *
 * <p>HotSpot keeps the last exception that a thread caught in compiled code, in {@code JavaThread::_vm_result}, and with it
 * every class of its stack trace. A dump shows such an exception with no path from a root. No program can reach or release it,
 * so a copy that only such an exception keeps is left out.
 */
final class HeapDump implements AutoCloseable {
    private static final long NONE = 0;

    private final CloseableHeapGraph heap;
    private final Map<Long, Long> holders = new HashMap<>();
    private final Map<Long, Long> keptByExceptions = new HashMap<>();

    HeapDump(Path file) {
        heap = HprofHeapGraph.Companion.openHeapGraph(
                file.toFile(), null, HprofIndex.Companion.defaultIndexedGcRootTags());
        follow(heap.getGcRoots().stream().map(GcRoot::getId).toList(), holders);
        List<Long> exceptions = new ArrayList<>();
        heap.findClassByName(Throwable.class.getName())
                .getInstances()
                .iterator()
                .forEachRemaining(exception -> exceptions.add(exception.getObjectId()));
        follow(exceptions, keptByExceptions);
    }

    /** For each copy of the class, the path from a root to its class loader. */
    List<String> copies(String className) {
        List<String> paths = new ArrayList<>();
        heap.getClasses().iterator().forEachRemaining(type -> {
            if (type.getName().equals(className)) {
                long loader = type.readRecord().getClassLoaderId();
                if (!keptByExceptions.containsKey(loader)) {
                    paths.add(holders.containsKey(loader) ? pathTo(loader) : "No path is in the dump");
                }
            }
        });
        return paths;
    }

    @Override
    public void close() throws IOException {
        heap.close();
    }

    /** Notes the holder of each object that the starts reach, unless a root is known to reach it. */
    private void follow(Collection<Long> starts, Map<Long, Long> found) {
        Deque<Long> open = new ArrayDeque<>(List.of(NONE));
        while (!open.isEmpty()) {
            Long holder = open.remove();
            for (Long held : holder == NONE ? starts : strongReferences(heap.findObjectById(holder))) {
                if (!holders.containsKey(held) && !found.containsKey(held) && heap.objectExists(held)) {
                    found.put(held, holder);
                    open.add(held);
                }
            }
        }
    }

    private static List<Long> strongReferences(HeapObject object) {
        List<Long> held = new ArrayList<>();
        if (object instanceof HeapClass type) {
            var dumped = type.readRecord();
            held.addAll(List.of(dumped.getSuperclassId(), dumped.getClassLoaderId(), dumped.getProtectionDomainId()));
            type.readStaticFields().iterator().forEachRemaining(field -> held.add(target(field.getValue())));
        } else if (object instanceof HeapInstance instance) {
            held.add(instance.getInstanceClassId());
            instance.readFields().iterator().forEachRemaining(field -> {
                if (!field.getName().equals("referent")
                        || !field.getDeclaringClass().getName().equals("java.lang.ref.Reference")) {
                    held.add(target(field.getValue()));
                }
            });
        } else if (object instanceof HeapObjectArray array) {
            held.add(array.getArrayClassId());
            LongStream.of(array.readRecord().getElementIds()).forEach(held::add);
        }
        return held;
    }

    private static long target(HeapValue value) {
        return value.isNonNullReference() ? value.getAsObjectId() : NONE;
    }

    private String pathTo(long object) {
        Deque<String> path = new ArrayDeque<>();
        for (long step = object; step != NONE; step = holders.get(step)) {
            path.addFirst(heap.findObjectById(step).toString());
        }
        return String.join("\n  holds ", path);
    }
}
