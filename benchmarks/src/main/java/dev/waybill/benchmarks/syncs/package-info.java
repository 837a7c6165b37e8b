/** How many syncs each kind of work takes, counted by strace. */
@NullMarked
package dev.waybill.benchmarks.syncs;

import org.jspecify.annotations.NullMarked;
