package org.apache.hadoop.io;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * A secured worker checks that a job's user owns the local files that it serves for the job.
 * Hadoop's class of this name does that in its native library, which is not on Maven Central.
 * This one does it in Java. It checks the path and not the open file, so it is only fit for
 * the Docker cluster, which has one user.
 */
public class SecureIOUtils {
  private static File owned(File file, String user) throws IOException {
    if (user != null && file.exists() && !Files.getOwner(file.toPath()).getName().equals(user)) {
      throw new IOException(file + " does not belong to " + user);
    }
    return file;
  }

  private static FileSystem disk() throws IOException {
    return FileSystem.getLocal(new Configuration()).getRaw();
  }

  public static RandomAccessFile openForRandomRead(File file, String mode, String user, String group) throws IOException {
    return new RandomAccessFile(owned(file, user), mode);
  }

  public static FSDataInputStream openFSDataInputStream(File file, String user, String group) throws IOException {
    return disk().open(new Path(owned(file, user).getAbsolutePath()));
  }

  public static FileInputStream openForRead(File file, String user, String group) throws IOException {
    return new FileInputStream(owned(file, user));
  }

  public static FileOutputStream createForWrite(File file, int mode) throws IOException {
    Files.createFile(file.toPath());
    FileOutputStream stream = new FileOutputStream(file);
    disk().setPermission(new Path(file.getAbsolutePath()), new FsPermission((short) mode));
    return stream;
  }
}
