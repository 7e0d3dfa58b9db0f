/* Gives an x86 kernel the /proc/device-tree by which programs know a Raspberry Pi. */

#include <linux/module.h>
#include <linux/proc_fs.h>

int init_module(void)
{
    return proc_symlink("device-tree", NULL, "/run/device-tree") ? 0 : -ENOMEM;
}

MODULE_LICENSE("Dual MIT/GPL");
