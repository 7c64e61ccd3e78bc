def plot_all(*a):
    pass
