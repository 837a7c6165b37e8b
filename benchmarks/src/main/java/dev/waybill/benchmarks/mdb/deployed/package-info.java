/** What the MDB benchmark packs into archives, to run inside the server. */
@NullMarked
package dev.waybill.benchmarks.mdb.deployed;

import org.jspecify.annotations.NullMarked;
